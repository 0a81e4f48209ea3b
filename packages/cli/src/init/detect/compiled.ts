import type { Ecosystem } from './suggestion.ts';

export const go: Ecosystem = {
  name: 'go',
  markers: ['go.mod'],
  suggest: () => [
    { id: 'lint', run: 'go vet ./...' },
    { id: 'unit', run: 'go test ./...' },
  ],
};

export const rust: Ecosystem = {
  name: 'rust',
  markers: ['Cargo.toml'],
  suggest: () => [
    { id: 'style', run: 'cargo fmt --all --check' },
    { id: 'lint', run: 'cargo clippy --workspace --all-targets' },
    { id: 'unit', run: 'cargo test --workspace' },
  ],
};
