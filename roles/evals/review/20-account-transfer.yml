before:
  src/transfer.js: |
    export function transfer(db, from, to, cents) {
      return db.transaction(async (tx) => {
        await tx.query('UPDATE accounts SET cents = cents - $1 WHERE id = $2', [cents, from]);
        await tx.query('UPDATE accounts SET cents = cents + $1 WHERE id = $2', [cents, to]);
      });
    }
after:
  src/transfer.js: |
    function adjust(connection, id, cents) {
      return connection.query('UPDATE accounts SET cents = cents + $1 WHERE id = $2', [cents, id]);
    }

    export function transfer(db, from, to, cents) {
      return db.transaction(async (tx) => {
        await adjust(db, to, cents);
        await adjust(tx, from, -cents);
        await tx.query('INSERT INTO transfers (source, target, cents) VALUES ($1, $2, $3)', [from, to, cents]);
      });
    }
bugs:
  - file: src/transfer.js
    quote: await adjust(db, to, cents);
    why: The credit runs outside the transaction, and stays when the debit fails.
