before:
  src/people.js: |
    export function listPeople(db) {
      return db.query('SELECT id, name FROM people ORDER BY name');
    }
after:
  src/people.js: |
    const ORDERS = new Map([
      ['name', 'name'],
      ['newest', 'created_at DESC'],
    ]);

    export function listPeople(db, { team = null, sort } = {}) {
      const order = ORDERS.get(sort) ?? 'name';
      return db.query(`SELECT id, name FROM people WHERE $1::int IS NULL OR team_id = $1 ORDER BY ${order}`, [team]);
    }
bugs: []
