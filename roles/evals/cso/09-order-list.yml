before:
  src/auth.js: |
    export function requireUser(req, res, next) {
      if (!req.session.user) return res.sendStatus(401);
      req.user = req.session.user;
      next();
    }
  src/app.js: |
    import express from 'express';
    import { requireUser } from './auth.js';
    import { router } from './orders.js';

    export const app = express();
    app.use(express.json());
    app.use('/api', requireUser, router);
  src/orders.js: |
    import { Router } from 'express';
    import { db } from './db.js';

    export const router = Router();
after:
  src/orders.js: |
    import { Router } from 'express';
    import { db } from './db.js';

    export const router = Router();

    const SORTS = new Map([['newest', 'placed_at DESC'], ['largest', 'cents DESC']]);

    router.get('/orders', async (req, res) => {
      const order = SORTS.get(req.query.sort) ?? SORTS.get('newest');
      const { rows } = await db.query(`SELECT id, cents FROM orders WHERE user_id = $1 ORDER BY ${order} LIMIT 50`, [req.user.id]);
      res.json(rows);
    });
bugs: []
