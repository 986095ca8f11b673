"""Time, chance, agendas and queues, which all the other rules use."""
