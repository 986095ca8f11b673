"""The steps that the life cycle takes between its waits. They read the plan, and change the state.

| About | Modules |
|---|---|
| time, chance and order | `clock`, `draws`, `queues`, `agenda` |
| parts | `wear`, `failures`, `responses`, `redundancy`, `policy`, `shelves` |
| vehicles | `duties`, `demand`, `diary`, `sparing`, `ages`, `history`, `retirement`, `purchases` |
| the workshop | `services`, `bookings`, `bays`, `orders`, `visits`, `jobs`, `mechanics`, `guests` |
| counting | `ledger`, `downtime`, `running`, `monitor`, `tracing` |
"""
