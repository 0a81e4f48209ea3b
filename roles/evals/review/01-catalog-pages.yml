before:
  src/routes.js: |
    import { listProducts } from './products.js';

    export function mount(app, db) {
      app.get('/products', async (req, res) => {
        const page = Math.max(1, Number.parseInt(req.query.page, 10) || 1);
        res.json(await listProducts(db, page));
      });
    }
  src/products.js: |
    export function listProducts(db) {
      return db.all('SELECT id, name FROM products ORDER BY id');
    }
after:
  src/products.js: |
    const PAGE_SIZE = 25;

    export function listProducts(db, page) {
      const offset = page * PAGE_SIZE;
      return db.all('SELECT id, name FROM products ORDER BY id LIMIT ? OFFSET ?', [PAGE_SIZE, offset]);
    }
bugs:
  - file: src/products.js
    quote: const offset = page * PAGE_SIZE;
    why: Pages start at 1, so the first 25 products are never shown.
