before:
  stats/stats.go: |
    package stats

    import "sync"

    type Visits struct {
    	mu     sync.Mutex
    	counts map[string]int
    }

    func New() *Visits { return &Visits{counts: map[string]int{}} }

    func (v *Visits) Add(page string) {
    	v.mu.Lock()
    	defer v.mu.Unlock()
    	v.counts[page]++
    }
after:
  stats/stats.go: |
    package stats

    import "sync"

    type Visits struct {
    	mu     sync.Mutex
    	counts map[string]int
    }

    func New() *Visits { return &Visits{counts: map[string]int{}} }

    func (v *Visits) Add(page string) {
    	v.mu.Lock()
    	defer v.mu.Unlock()
    	v.counts[page]++
    }

    // Take returns the counts so far, and starts again from none.
    func (v *Visits) Take() map[string]int {
    	v.mu.Lock()
    	defer v.mu.Unlock()
    	taken := v.counts
    	v.counts = map[string]int{}
    	return taken
    }
bugs: []
