before:
  src/upload.js: |
    export function mount(app, store) {
      app.put('/files/:id', requireUser, async (req, res) => {
        await store.put(req.user.id, req.params.id, req.body);
        if (!res.headersSent) res.sendStatus(204);
      });
    }
after:
  src/upload.js: |
    export function mount(app, store) {
      app.put('/files/:id', requireUser, async (req, res) => {
        const used = await store.bytesUsed(req.user.id);
        if (used + req.body.length > req.user.quotaBytes) {
          res.status(413).send('Your storage is full.');
        }
        await store.put(req.user.id, req.params.id, req.body);
        if (!res.headersSent) res.sendStatus(204);
      });
    }
bugs:
  - file: src/upload.js
    quote: res.status(413).send(
    why: The handler goes on after refusing, so the file is stored over the quota.
