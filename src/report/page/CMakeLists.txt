envtune_library(page FOLDERS charts USES envtune_catalogue envtune_doctor envtune_report mustache)

envtune_data(templates templates)
