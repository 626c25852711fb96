export const REPOSITORY_TABLES = `
  CREATE TABLE deployments (
    id uuid PRIMARY KEY,
    name text NOT NULL,
    deployed_at timestamptz NOT NULL,
    deployed_by text,
    awaiting_approval boolean NOT NULL,
    warnings json NOT NULL,
    approved_by text CHECK (approved_by <> deployed_by),
    approved_at timestamptz,
    deleted_by text
  );

  CREATE TABLE resources (
    deployment_id uuid REFERENCES deployments,
    name text,
    content bytea NOT NULL,
    PRIMARY KEY (deployment_id, name)
  );

  CREATE SEQUENCE definition_numbers;
  CREATE TABLE definitions (
    id text PRIMARY KEY,
    key text NOT NULL,
    version integer NOT NULL,
    state text NOT NULL CHECK (state IN ('awaiting-approval', 'live', 'deleted')),
    name text,
    description text,
    deployment_id uuid NOT NULL,
    resource_name text NOT NULL,
    has_start_form boolean NOT NULL,
    forms json NOT NULL,
    -- Those that it asks for. * stands for any, where an expression chooses.
    decision_keys text[] NOT NULL,
    suspended boolean NOT NULL DEFAULT false,
    FOREIGN KEY (deployment_id, resource_name) REFERENCES resources
  );
  CREATE UNIQUE INDEX ON definitions (key, version) WHERE state <> 'deleted';

  CREATE TABLE decisions (
    key text,
    version integer NOT NULL,
    state text NOT NULL CHECK (state IN ('awaiting-approval', 'live', 'deleted')),
    name text NOT NULL,
    deployment_id uuid,
    resource_name text NOT NULL,
    PRIMARY KEY (key, deployment_id),
    FOREIGN KEY (deployment_id, resource_name) REFERENCES resources
  );

  -- A new version of one of these needs a second person. Only a saga starts a review.
  CREATE TABLE guarded_models (
    key text PRIMARY KEY,
    review boolean NOT NULL
  );
`;
