before:
  src/dashboard.js: |
    export async function dashboard(db, user, range) {
      return db.salesFor(user.accountId, range);
    }
after:
  src/dashboard.js: |
    import { LRUCache } from 'lru-cache';

    const cache = new LRUCache({ max: 500, ttl: 60_000 });

    export async function dashboard(db, user, range) {
      const key = `${range.from}:${range.to}`;
      if (!cache.has(key)) cache.set(key, await db.salesFor(user.accountId, range));
      return cache.get(key);
    }
bugs:
  - file: src/dashboard.js
    quote: "const key = "
    why: The key leaves out the account, so one customer sees another's sales.
