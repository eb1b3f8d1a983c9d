"""Prints the names of the standard modules, and the folders of installed packages."""

import os
import site
import sys

# People give these names to their solutions, and no usual module imports them.
UNUSED = {"test", "code", "this"}

names = {"sitecustomize", "usercustomize", *sys.builtin_module_names}
folders = [site.getusersitepackages()]
for folder in filter(os.path.isdir, sys.path[1:]):
    if folder.startswith(sys.base_prefix + "/lib") and "-packages" not in folder:
        names.update(name.partition(".")[0] for name in os.listdir(folder))
    else:
        folders.append(folder)
for name in sorted(names - UNUSED):
    print("module", name)
for folder in dict.fromkeys(folders):
    print("packages", folder)
