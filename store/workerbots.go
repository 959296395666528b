package store

// BotsWithIDs returns those of these Bots and Groups that exist, in no order. Unlike [Reader.BotSummaries], it also finds the
// Workers that have finished.
func (r *Reader) BotsWithIDs(ids []string) ([]Bot, error) {
	bots, err := all(r, (*Bot).columns,
		`SELECT `+botColumns+` FROM bots WHERE id IN (SELECT value FROM json_each(?))`, List[string](ids))
	for i := 0; err == nil && i < len(bots); i++ {
		err = r.addMembers(&bots[i])
	}
	return bots, err
}
