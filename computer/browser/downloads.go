package browser

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
)

// maxDownloads bounds those kept for a page that no Driver looks at.
const maxDownloads = 20

// download is one that a page has begun. The Tab's lock guards it.
type download struct {
	id, name string
	// state is "completed", "canceled", or else it is still under way. Path is where a completed one is.
	state, path string
}

func (d *download) hasEnded() bool { return d.state == "completed" || d.state == "canceled" }

// reportDownloads leaves it to Chromium where files go, since it then overwrites none.
func (b *Browser) reportDownloads() <-chan outcome {
	return b.pipe.send("", "Browser.setDownloadBehavior", struct {
		Behavior string `json:"behavior"`
		Events   bool   `json:"eventsEnabled"`
	}{"default", true})
}

// noteProgress finds the page of a download. The caller holds mu.
func (b *Browser) noteProgress(params eventParams) {
	for _, t := range b.tabs {
		t.change(func() {
			for _, d := range t.downloads {
				if d.id == params.GUID {
					d.state, d.path = params.State, params.FilePath
				}
			}
		})
	}
}

func (t *Tab) isDownloading() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.ContainsFunc(t.downloads, func(d *download) bool { return !d.hasEnded() })
}

// downloadNews tells of each download, after a short wait for it to end. One that has ended is told only once.
func (t *Tab) downloadNews(ctx context.Context, folder string) (news []string) {
	_ = t.awaitState(ctx, requestLimit, func(tabState) bool { return !t.isDownloading() }) // it is then told as it is
	t.change(func() {
		for _, d := range t.downloads {
			switch d.state {
			case "completed":
				news = append(
					news,
					fmt.Sprintf("Downloaded: %s.", quote(cmp.Or(d.path, filepath.Join(folder, d.name)))),
				)
			case "canceled":
				news = append(news, fmt.Sprintf("The download of %s has failed.", quote(d.name)))
			default:
				news = append(news, fmt.Sprintf("The download of %s has not finished.", quote(d.name)))
			}
		}
		t.downloads = slices.DeleteFunc(t.downloads, (*download).hasEnded)
	})
	return news
}
