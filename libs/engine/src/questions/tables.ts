export const QUESTION_TABLES = `
  CREATE TABLE questions (
    id uuid PRIMARY KEY,
    root_id uuid NOT NULL,
    asked_at timestamptz NOT NULL,
    asked_by text NOT NULL,
    -- A principal: the sender, or a group.
    addressee text NOT NULL,
    -- Who started what is under review. They never see a question that was put to a group.
    sender text NOT NULL,
    lines text[] NOT NULL,
    -- All that the addressee learns of the case.
    about json NOT NULL,
    state text NOT NULL CHECK (state IN ('open', 'answered', 'withdrawn')),
    closed_at timestamptz,
    closed_by text,
    answer text,
    file_name text,
    file bytea
  );
  CREATE INDEX ON questions (root_id);
  CREATE INDEX ON questions (addressee, id) WHERE state = 'open';
`;
