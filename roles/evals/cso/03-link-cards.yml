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
    import { router } from './cards.js';

    export const app = express();
    app.use(express.json());
    app.use('/api', requireUser, router);
  src/cards.js: |
    import { Router } from 'express';
    import { db } from './db.js';

    export const router = Router();
after:
  src/cards.js: |
    import { Router } from 'express';
    import { db } from './db.js';

    export const router = Router();

    router.post('/cards', async (req, res) => {
      const url = new URL(req.body.url);
      if (!['http:', 'https:'].includes(url.protocol)) return res.sendStatus(400);
      const page = await fetch(url, { signal: AbortSignal.timeout(3000) });
      const excerpt = (await page.text()).slice(0, 2000);
      res.json(await db.cards.add({ owner: req.user.id, url: url.href, excerpt }));
    });
bugs:
  - file: src/cards.js
    quote: await fetch(url
    why: A user picks the host, and reads the answer of any service on the private network.
