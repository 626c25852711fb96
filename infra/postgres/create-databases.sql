-- For psql, as a superuser. Each owner gets a database that the others cannot open.
\getenv payments_password PAYMENTS_DATABASE_PASSWORD
\getenv tasks_password TASKS_DATABASE_PASSWORD
\getenv temporal_password TEMPORAL_DATABASE_PASSWORD

CREATE ROLE payments LOGIN PASSWORD :'payments_password';
CREATE ROLE tasks LOGIN PASSWORD :'tasks_password';
CREATE ROLE temporal LOGIN PASSWORD :'temporal_password';

CREATE DATABASE payments OWNER payments;
CREATE DATABASE tasks OWNER tasks;
CREATE DATABASE temporal OWNER temporal;
CREATE DATABASE temporal_visibility OWNER temporal;

REVOKE ALL ON DATABASE payments, tasks, temporal, temporal_visibility FROM PUBLIC;
