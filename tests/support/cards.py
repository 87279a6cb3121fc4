from fd_advisor.access.actors import OPERATOR
from fd_advisor.catalog.card_files.reading import CardChoices
from fd_advisor.catalog.publishing import CardUpload
from tests.support.deployment import COLLEAGUE


def card_file(rates):
    return "".join(
        f"{label},{rate}\n" for label, rate in {"Tenure": "Rate", **rates}.items()
    ).encode()


def propose_card(services, product, rates, effective_from=None, **options):
    upload = CardUpload(product, card_file(rates), "card.csv", CardChoices(), effective_from)
    return services.publishing.publish_card(OPERATOR, upload, **options)


def publish_card(services, product, rates, effective_from=None):
    change = propose_card(services, product, rates, effective_from)
    return services.publishing.confirm(COLLEAGUE, change.id)
