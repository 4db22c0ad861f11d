apiVersion: v2
name: brewery
description: An operator that brews beer from recipes
version: 1.0.0
