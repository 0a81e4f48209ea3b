export * from './github/access.ts';
export * from './github/client.ts';
export * from './judge.ts';
