import { formatPrice, TEAS, teaOf, totalOf } from './cart.js';

const priced = (tea) => `${tea.name}, ${formatPrice(tea.cents)}`;
const total = (cart) => `<p>Total: ${formatPrice(totalOf(cart))}</p>`;

export const VIEWS = {
  '/': () => {
    const row = (tea) => `<li>${priced(tea)} <button data-add="${tea.id}">Add ${tea.name}</button></li>`;
    return `<h1>Teas</h1><ul>${TEAS.map(row).join('')}</ul>`;
  },
  '/cart': (cart) => {
    const rows = cart.map((id) => `<li>${priced(teaOf(id))}</li>`);
    return `<h1>Your cart</h1><ul>${rows.join('')}</ul>${total(cart)}`;
  },
  '/checkout': (cart) => `
    <h1>Checkout</h1>${total(cart)}
    <form>
      <label>Name <input name="name" required></label>
      <label>Email <input name="email" type="email" required></label>
      <button>Place order</button>
    </form>`,
  '/thanks': () => '<h1>Thank you</h1><p>Your tea is on its way.</p>',
};

export const notFound = () => '<h1>Page not found</h1>';
