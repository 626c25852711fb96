export const RECORD_TABLES = `
  CREATE TABLE records (
    type text,
    id uuid,
    value jsonb NOT NULL,
    PRIMARY KEY (type, id)
  );
  CREATE INDEX ON records USING gin (value jsonb_path_ops);

  -- One row for each unique key of each record: a hash of the key's fields and their values.
  CREATE TABLE record_keys (
    type text,
    hash bytea,
    record_id uuid NOT NULL,
    PRIMARY KEY (type, hash)
  );
  CREATE INDEX ON record_keys (record_id);
`;
