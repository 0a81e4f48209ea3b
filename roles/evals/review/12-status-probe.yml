after:
  probe/probe.go: |
    package probe

    import (
    	"context"
    	"fmt"
    	"net/http"
    	"time"
    )

    func Check(ctx context.Context, client *http.Client, url string) error {
    	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
    	defer cancel()
    	req, err := http.NewRequestWithContext(ctx, http.MethodHead, url, nil)
    	if err != nil {
    		return err
    	}
    	res, err := client.Do(req)
    	if err != nil {
    		return err
    	}
    	defer res.Body.Close()
    	if res.StatusCode >= 400 {
    		return fmt.Errorf("%s answered %d", url, res.StatusCode)
    	}
    	return nil
    }
bugs: []
