export const TEAS = [
  { id: 'assam', name: 'Assam', cents: 650 },
  { id: 'sencha', name: 'Sencha', cents: 800 },
  { id: 'rooibos', name: 'Rooibos', cents: 475 },
];

export function teaOf(id) {
  return TEAS.find((tea) => tea.id === id);
}

export function totalOf(ids) {
  return ids.reduce((sum, id) => sum + teaOf(id).cents, 0);
}

export function formatPrice(cents) {
  return `$${(cents / 100).toFixed(2)}`;
}
