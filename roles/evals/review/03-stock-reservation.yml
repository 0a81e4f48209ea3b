after:
  src/stock.js: |
    export async function reserve(db, sku, count) {
      if (!Number.isInteger(count) || count < 1) throw new RangeError('count must be a positive integer');
      const { rowCount } = await db.query(
        'UPDATE stock SET available = available - $2 WHERE sku = $1 AND available >= $2',
        [sku, count],
      );
      return rowCount === 1;
    }
bugs: []
