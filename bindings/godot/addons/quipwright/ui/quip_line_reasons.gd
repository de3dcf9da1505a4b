class_name QuipLineReasons
extends RefCounted
## Finds the query behind each line. It is internal: use [QuipDebugOverlay].

const MOST_WAITING: int = 200
const MOST_CONVERSATIONS: int = 200

## The wins whose first line has not started, the oldest first.
var _waiting: Array[Win] = []
## The latest win in each conversation, the one that spoke longest ago first.
var _by_conversation: Dictionary[int, Win] = {}


func add_win(rule: String, who: String, why: String) -> void:
	var win: Win = Win.new()
	win.rule = rule
	win.who = who
	win.why = why
	_waiting.append(win)
	if _waiting.size() > MOST_WAITING:
		_waiting.pop_front()


## Call it for every line, in order.
func explain(line: QuipLine) -> String:
	var win: Win = _take_win(line)
	if not win:
		return "No query has led to this line since the overlay began recording."
	_by_conversation.erase(line.conversation)
	_by_conversation[line.conversation] = win
	if _by_conversation.size() > MOST_CONVERSATIONS:
		_by_conversation.erase(_by_conversation.keys()[0])
	if win.rule == line.rule:
		return win.why
	return "The talk went on to `%s` from an earlier rule.\n\n%s" % [line.rule, win.why]


## The speaker's own win comes first, then the one that the conversation already has. Failing those, the
## rule that won has given its first line to someone else, or has jumped to another rule.
func _take_win(line: QuipLine) -> Win:
	var at: int = _waiting.rfind_custom(func(win: Win) -> bool: return win.rule == line.rule and win.who == line.who)
	var known: Win = _by_conversation.get(line.conversation)
	if at < 0 and known and known.rule == line.rule:
		return known
	if at < 0:
		at = _waiting.rfind_custom(func(win: Win) -> bool: return win.rule == line.rule)
	if at < 0 and not known:
		at = _waiting.rfind_custom(func(win: Win) -> bool: return win.who == line.who)
	return known if at < 0 else _waiting.pop_at(at)


## A rule that won a query, who was asked, and the explanation.
class Win:
	var rule: String
	var who: String
	var why: String
