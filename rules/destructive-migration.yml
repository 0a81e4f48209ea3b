id: destructive-migration
severity: high
inTests: low
message: This migration drops data, and a rollback will not bring it back.
fix: Stop using the data in one release and drop it in a later one. Then suppress this with that reason.
paths: ["**/migrations/**", "**/migration/**", "**/migrate/**", "**/alembic/versions/**", "**/drizzle/*.sql"]
ignore: ["**/*.down.*", "**/*_down.*", "**/down.*", "*.md", "*.json"]
regex: >-
  \b(drop\s+(table|column|database|schema)\s|truncate\s+(table\s+)?["`\w]|delete\s+from\s+[\w."`]+\s*(;|['"`]\s*\))|(drop_?(table|columns?)(IfExists)?|remove_?columns?|RemoveField|DeleteModel)\b\s*[(:'"]).*
# The way down is meant to undo, and a comment does nothing.
skip: >-
  (\b(def|func|function|async|exports\.|const)\s*down(grade)?\b|^[ \t]*down\s*[(:]|^--\s*(\+goose |\+migrate |migrate:)down)[^]*?(?=\b(def|func|function|async|exports\.|const)\s*up(grade)?\b|^[ \t]*up\s*[(:]|(?![^]))|^[ \t]*(--|#|//).*
examples:
  bad:
    - { file: db/migrations/002.sql, text: ALTER TABLE users DROP COLUMN email; }
    - DROP TABLE orders;
    - TRUNCATE sessions;
    - DELETE FROM orders;
    - "def upgrade():\n    op.drop_column('users', 'email')\n"
    - "exports.down = () => {};\nexports.up = (knex) => knex.schema.dropTable('users');"
  good:
    - { file: db/migrations/002.down.sql, text: DROP TABLE orders; }
    - { file: scripts/reset.sql, text: DROP TABLE orders; }
    - DELETE FROM orders WHERE id = 1;
    - DROP INDEX orders_by_day;
    - "-- DROP TABLE orders;"
    - "exports.up = (knex) => knex.schema.createTable('a');\nexports.down = (knex) => knex.schema.dropTable('a');"
    - "def upgrade():\n    pass\ndef downgrade():\n    op.drop_table('users')\n"
