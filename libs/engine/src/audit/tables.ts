export const AUDIT_TABLES = `
  CREATE TABLE audit_entries (
    instance_id uuid,
    at timestamptz NOT NULL,
    seq integer,
    actor text,
    hash bytea NOT NULL,
    events json NOT NULL,
    PRIMARY KEY (instance_id, seq)
  );

  CREATE TABLE refused_attempts (
    instance_id uuid NOT NULL,
    at timestamptz NOT NULL,
    actor text NOT NULL,
    attempt text NOT NULL,
    refusal text NOT NULL
  );
  CREATE INDEX ON refused_attempts (instance_id, at);

  CREATE FUNCTION refuse_rewriting_audit() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN RAISE EXCEPTION '% is append-only', TG_TABLE_NAME; END $$;
  CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_entries
    EXECUTE FUNCTION refuse_rewriting_audit();
  CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON refused_attempts
    EXECUTE FUNCTION refuse_rewriting_audit();
`;
