"""Work on vehicles: bookings, bays, work orders, services and mechanics."""
