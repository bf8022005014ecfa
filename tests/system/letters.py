from strongsolve import Game, Value


def game():
    """Cross out one letter, or two alike that stand side by side. The last to move wins."""

    def moves(word):
        pairs = [(n, 2) for n in range(len(word) - 1) if word[n] == word[n + 1]]
        return [(n, 1) for n in range(len(word))] + pairs

    def do_move(word, move):
        return word[: move[0]] + word[sum(move) :]

    def primitive(word):
        return Value.UNDECIDED if len(word) > 1 else Value.LOSE

    return Game(start="bookkeeper", moves=moves, do_move=do_move, primitive=primitive)
