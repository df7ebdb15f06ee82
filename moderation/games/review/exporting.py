from moderation.games.parts.exporting import Exporting


class ReviewExporting(Exporting):
    answer_columns = ("clause",)
    always_offers_search = True
