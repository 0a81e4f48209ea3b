before:
  src/documents.js: |
    export function mount(app, db) {
      app.get('/documents/:id', requireUser, async (req, res) => {
        const document = await db.documents.findOne({ id: req.params.id, ownerId: req.user.id });
        if (!document) return res.sendStatus(404);
        res.json(document);
      });
    }
after:
  src/documents.js: |
    export function mount(app, db) {
      app.get('/documents/:id', requireUser, async (req, res) => {
        const document = await db.documents.findOne({ id: req.params.id, ownerId: req.user.id });
        if (!document) return res.sendStatus(404);
        res.json(document);
      });

      app.delete('/documents/:id', requireUser, async (req, res) => {
        const { deletedCount } = await db.documents.deleteOne({ id: req.params.id });
        res.sendStatus(deletedCount ? 204 : 404);
      });
    }
bugs:
  - file: src/documents.js
    quote: "deleteOne({ id: req.params.id })"
    why: Any signed-in user can delete anyone's document.
