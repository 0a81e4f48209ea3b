after:
  src/gift-cards.js: |
    export function mount(app, db) {
      app.post('/gift-cards/:code/redeem', requireUser, async (req, res) => {
        const card = await db.one('SELECT id, cents, redeemed FROM gift_cards WHERE code = $1', [req.params.code]);
        if (!card || card.redeemed) return res.sendStatus(409);
        await db.query('UPDATE wallets SET cents = cents + $1 WHERE user_id = $2', [card.cents, req.user.id]);
        await db.query('UPDATE gift_cards SET redeemed = true WHERE id = $1', [card.id]);
        res.sendStatus(204);
      });
    }
bugs:
  - file: src/gift-cards.js
    quote: if (!card || card.redeemed)
    why: Two requests at once both pass the test, and the card is paid out twice.
