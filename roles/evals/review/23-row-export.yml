after:
  export/export.go: |
    package export

    import (
    	"encoding/csv"
    	"os"
    )

    func Write(path string, rows [][]string) error {
    	file, err := os.Create(path)
    	if err != nil {
    		return err
    	}
    	out := csv.NewWriter(file)
    	for _, row := range rows {
    		if err := out.Write(row); err != nil {
    			file.Close()
    			return err
    		}
    	}
    	return file.Close()
    }
bugs:
  - file: export/export.go
    quote: return file.Close()
    why: The writer is never flushed, so the last rows are lost.
