before:
  src/access.js: |
    export async function isAdmin(db, user) {
      const row = await db.one('SELECT role FROM members WHERE user_id = $1', [user.id]);
      return row?.role === 'admin';
    }
after:
  src/members.js: |
    import { isAdmin } from './access.js';

    export function mount(app, db) {
      app.delete('/members/:id', requireUser, async (req, res) => {
        if (!isAdmin(db, req.user)) return res.sendStatus(403);
        await db.query('DELETE FROM members WHERE user_id = $1', [req.params.id]);
        res.sendStatus(204);
      });
    }
bugs:
  - file: src/members.js
    quote: if (!isAdmin(db, req.user))
    why: The promise is not awaited and is always truthy, so anyone can remove members.
