after:
  src/reset.js: |
    import { randomBytes } from 'node:crypto';
    import { mailer } from './mailer.js';
    import { users } from './users.js';

    export async function requestReset(req, res) {
      const user = await users.byEmail(String(req.body.email));
      if (user) {
        const token = randomBytes(32).toString('hex');
        await users.setResetToken(user.id, token, Date.now() + 3_600_000);
        const site = req.body.returnTo ?? process.env.SITE_URL;
        await mailer.send({ to: user.email, text: `Choose a new password: ${site}/reset?token=${token}` });
      }
      res.sendStatus(202);
    }
bugs:
  - file: src/reset.js
    quote: req.body.returnTo
    why: The caller picks the link's host, so the victim's click hands over the token.
