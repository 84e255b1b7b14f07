export const EXAMPLE_CONFIG = `# Settings for \`aip server\`. A flag beats a variable, a variable beats this file, and this file beats the
# default. Each setting is shown with its default, or an example, and the name of its variable.

[server]
# host = "127.0.0.1"       # AIP_SERVER_HOST. "0.0.0.0" listens on every address.
# port = 8000              # AIP_SERVER_PORT
# log_level = "info"       # AIP_SERVER_LOG_LEVEL: debug, info, warn, error or silent

# The token of the user "owner", who has every scope. Without one, the server makes one and saves it
# where your own \`aip\` finds it; \`aip token show\` prints it.
# token = "..."            # AIP_SERVER_TOKEN

# The token of the service "reader", which can read and start runs.
# read_token = "..."       # AIP_SERVER_READ_TOKEN

# The Ed25519 private key, in PEM, that signs audit exports. Without one, the server makes audit-key.pem in
# your config folder. Servers that share a store should share this key.
# audit_key_file = "audit-key.pem"   # AIP_SERVER_AUDIT_KEY_FILE

# Treat any caller on this machine that sends no token as the owner. Every program and every user here
# could then publish scripts that your clients run. Only on a loopback address.
# localhost_open = false   # AIP_SERVER_LOCALHOST_OPEN

# Sites whose pages may call the API with a token, such as "https://app.example.com".
# allow_origins = []       # AIP_SERVER_ALLOW_ORIGINS

[backend]
# "filesystem" is a folder holding SQLite. "neo4j" lets several servers share the work.
# kind = "filesystem"      # AIP_BACKEND

# For "filesystem". A relative path starts from this file's folder.
# root = "~/.local/share/aip/server"   # AIP_BACKEND_ROOT

# For "neo4j".
# uri = "neo4j+s://example.databases.neo4j.io"   # NEO4J_URI
# user = "neo4j"           # NEO4J_USERNAME
# password = "..."         # NEO4J_PASSWORD
# database = "neo4j"       # NEO4J_DATABASE

# Let people sign in to the console through an OpenID Connect provider. Register the redirect address
# <this server>/api/auth/callback/oidc with it. A newcomer has no scopes until \`aip user set\` gives some.
# [oidc]
# issuer = "https://login.example.com"   # AIP_OIDC_ISSUER
# client_id = "aip"        # AIP_OIDC_CLIENT_ID
# client_secret = "..."    # AIP_OIDC_CLIENT_SECRET
# name = "single sign-on"  # AIP_OIDC_NAME: what the sign-in button calls it
`;
