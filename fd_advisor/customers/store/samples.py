"""A row to try a neighbouring system with."""

from sqlalchemy import Connection, select

from fd_advisor.customers.store import customers
from fd_advisor.customers.store.tables import deposits
from fd_advisor.deposits.customer import Deposit


def an_active_deposit(connection: Connection) -> Deposit | None:
    """The one that matures last, and so is the likeliest to be open still."""
    active = select(deposits.c.id).filter_by(status="active")
    found = connection.scalar(active.order_by(deposits.c.matures_on.desc()).limit(1))
    return customers.deposit(connection, found) if found else None
