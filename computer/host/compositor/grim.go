package compositor

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"omacrew/computer/host/session"
)

const grimTimeout = 20 * time.Second

func grim(ctx context.Context, s session.Session, shot Shot) ([]byte, error) {
	args := []string{"grim", "-t", "png"}
	if shot.Quality > 0 {
		args = []string{"grim", "-t", "jpeg", "-q", strconv.Itoa(shot.Quality)}
	}
	if shot.Size.X > 0 {
		args = append(args, "-s", strconv.FormatFloat((float64(shot.Size.X)+0.01)/float64(shot.Area.Dx()), 'f', 6, 64))
	}
	area := fmt.Sprintf("%d,%d %dx%d", shot.Area.Min.X, shot.Area.Min.Y, shot.Area.Dx(), shot.Area.Dy())
	return s.Run(ctx, session.Command{Args: append(args, "-g", area, "-"), Timeout: grimTimeout})
}
