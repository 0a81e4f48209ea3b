export * from './review/accept.ts';
export * from './review/answer.ts';
export * from './review/brief.ts';
export * from './review/check.ts';
export * from './review/exchange.ts';
export * from './review/pieces.ts';
export * from './tickets.ts';
