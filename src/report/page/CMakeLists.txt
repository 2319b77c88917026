envtune_library(page USES envtune_catalogue envtune_doctor envtune_report mustache)

envtune_data(templates templates)
