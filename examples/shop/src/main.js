import { notFound, VIEWS } from './views.js';

let cart = JSON.parse(localStorage.getItem('cart') ?? '[]');

function render() {
  document.querySelector('main').innerHTML = (VIEWS[location.pathname] ?? notFound)(cart);
  document.querySelector('#count').textContent = cart.length;
}

function setCart(ids) {
  cart = ids;
  localStorage.setItem('cart', JSON.stringify(cart));
  render();
}

function go(path) {
  history.pushState(null, '', path);
  render();
}

addEventListener('click', (event) => {
  const { dataset, pathname } = event.target.closest('a, button') ?? {};
  if (dataset?.add) setCart([...cart, dataset.add]);
  if (!pathname) return;
  event.preventDefault();
  go(pathname);
});

addEventListener('submit', (event) => {
  event.preventDefault();
  setCart([]);
  go('/thanks');
});

addEventListener('popstate', render);
render();
