package store

// BotsWithIDs returns those of these Bots that exist, in no order. Unlike [Reader.BotSummaries], it also finds the
// Workers that have finished.
func (r *Reader) BotsWithIDs(ids []string) ([]Bot, error) {
	return all(r, (*Bot).columns,
		`SELECT `+botColumns+` FROM bots WHERE id IN (SELECT value FROM json_each(?))`, List[string](ids))
}
