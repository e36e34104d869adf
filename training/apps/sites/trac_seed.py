"""Fill a new Trac environment with tickets: trac_seed.py ENVIRONMENT."""

import sys

import records
from trac.env import Environment
from trac.perm import PermissionSystem
from trac.ticket.model import Ticket

if __name__ == "__main__":
    env = Environment(sys.argv[1])
    PermissionSystem(env).grant_permission("anonymous", "TRAC_ADMIN")
    env.config.set("header_logo", "src", "common/trac_banner.png")
    env.config.save()
    for i, (summary, description) in enumerate(records.tickets()):
        ticket = Ticket(env)
        ticket.populate(
            {
                "summary": summary,
                "description": description,
                "reporter": records.FIRST[i % 7].lower(),
                "owner": records.FIRST[-1 - i % 3].lower(),
                "status": ["new", "assigned", "accepted"][i % 3],
                "priority": ["major", "minor", "critical", "trivial"][i % 4],
                "component": f"component{i % 2 + 1}",
                "milestone": f"milestone{i % 3 + 1}",
            }
        )
        ticket.insert()
