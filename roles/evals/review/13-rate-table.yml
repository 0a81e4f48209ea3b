before:
  rates/rates.go: |
    package rates

    import "sync"

    type Table struct {
    	mu    sync.Mutex
    	rates map[string]float64
    }

    func (t *Table) Get(code string) float64 {
    	t.mu.Lock()
    	rate := t.rates[code]
    	t.mu.Unlock()
    	return rate
    }
after:
  rates/rates.go: |
    package rates

    import "sync"

    type Table struct {
    	mu    sync.Mutex
    	rates map[string]float64
    }

    func (t *Table) Get(code string) (float64, bool) {
    	t.mu.Lock()
    	rate, ok := t.rates[code]
    	if !ok {
    		return 0, false
    	}
    	t.mu.Unlock()
    	return rate, true
    }
bugs:
  - file: rates/rates.go
    quote: return 0, false
    why: An unknown code returns with the lock held, and every later call blocks.
