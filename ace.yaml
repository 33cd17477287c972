# yaml-language-server: $schema=schemas/ace.schema.json
name: ace
surfaces: [claude-code, cursorrules, claude-ai, memory]
install: [claude-code]
