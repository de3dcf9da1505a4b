@tool
extends RefCounted
## Tells which files are QuipRules, without loading every resource in the project.

const RULES_SCRIPT: String = "quip_rules.gd"


## Null if the file is something else.
static func load_rules(path: String) -> QuipRules:
	if path.get_extension() in ["tres", "res"]:
		for dependency: String in ResourceLoader.get_dependencies(path):
			if dependency.ends_with(RULES_SCRIPT):
				return load(path) as QuipRules
	return null


static func find_all(folder: EditorFileSystemDirectory) -> Array[QuipRules]:
	var found: Array[QuipRules] = []
	for index: int in folder.get_file_count():
		if folder.get_file_type(index) == &"Resource":
			var rules: QuipRules = load_rules(folder.get_file_path(index))
			if rules:
				found.append(rules)
	for index: int in folder.get_subdir_count():
		found.append_array(find_all(folder.get_subdir(index)))
	return found
