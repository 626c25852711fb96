export const REPOSITORY_TABLES = `
  CREATE TABLE deployments (
    id uuid PRIMARY KEY,
    name text NOT NULL,
    note text,
    deployed_at timestamptz NOT NULL,
    deployed_by text,
    warnings json NOT NULL,
    -- The deployments whose parts were live under its keys when it was made.
    replaces uuid[] NOT NULL DEFAULT '{}',
    -- Null while it awaits approval.
    live_at timestamptz,
    approved_by text CHECK (approved_by <> deployed_by),
    approved_at timestamptz,
    -- It is no one person's work: a second has approved it, or it came with the product.
    approved boolean NOT NULL GENERATED ALWAYS AS (approved_by IS NOT NULL OR deployed_by IS NULL) STORED,
    deleted_by text,
    deleted_at timestamptz,
    -- Why a second person refused it. What is refused counts as deleted.
    refusal text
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
    -- The earlier deployments that some of those forms came from.
    forms_from uuid[] NOT NULL,
    -- What it depends on. * stands for any, where an expression or code chooses.
    decision_keys text[] NOT NULL,
    record_types text[] NOT NULL,
    calls text[] NOT NULL,
    starts_sagas boolean NOT NULL,
    -- As its deployment is, so that starting it reads one table less.
    approved boolean NOT NULL,
    suspended boolean NOT NULL DEFAULT false,
    FOREIGN KEY (deployment_id, resource_name) REFERENCES resources
  );
  CREATE UNIQUE INDEX ON definitions (key, version) WHERE state <> 'deleted';
  CREATE INDEX ON definitions (deployment_id);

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
  CREATE INDEX ON decisions (deployment_id);

  -- The live row of a name with the highest version is the type as it stands.
  CREATE TABLE record_types (
    name text,
    deployment_id uuid REFERENCES deployments,
    version integer GENERATED ALWAYS AS IDENTITY,
    live boolean NOT NULL,
    resource_name text NOT NULL,
    schema json NOT NULL,
    PRIMARY KEY (name, deployment_id)
  );
  CREATE INDEX ON record_types (deployment_id);

  -- All that deployments hold and that has versions.
  CREATE VIEW parts AS
    SELECT 'process' AS kind, key, name, version, state = 'live' AS live, deployment_id, resource_name FROM definitions
    UNION ALL SELECT 'decision', key, name, version, state = 'live', deployment_id, resource_name FROM decisions
    UNION ALL SELECT 'record-type', name, name, version, live, deployment_id, resource_name FROM record_types;

  CREATE VIEW latest_parts AS SELECT DISTINCT ON (kind, key) * FROM parts WHERE live ORDER BY kind, key, version DESC;

  -- A new version of one of these needs a second person. Only a saga starts a review.
  CREATE TABLE guarded_models (
    key text PRIMARY KEY,
    review boolean NOT NULL
  );
`;
