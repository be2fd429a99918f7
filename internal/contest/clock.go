package contest

import "time"

// Now reads the competition's clock, so that a front end agrees with it on what is past.
func (c *Contest) Now() time.Time { return c.cfg.Now() }
