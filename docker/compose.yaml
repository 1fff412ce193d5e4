# The server with a PostgreSQL vault. docs/docker.md says how to make the files in secrets/.
name: presidio-ko

services:
  presidio-ko:
    image: presidio-ko
    build: {context: .., dockerfile: docker/Dockerfile}
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    # The server speaks plain HTTP. Put a TLS proxy in front before you open it to a network.
    ports: ["127.0.0.1:3000:3000"]
    networks: [default, vault]
    environment:
      PRESIDIO_KO_POLICY: rag
      PRESIDIO_KO_VAULT: postgresql://presidio_ko@postgres/presidio_ko
      PRESIDIO_KO_KEY_FILE: /run/secrets/master_key
      PRESIDIO_KO_API_KEYS: /run/clients/api-keys
      PGPASSFILE: /run/secrets/pgpass
    secrets: [master_key, pgpass]
    # A folder: a mounted file would stay the old one after an editor replaces it to revoke a key.
    volumes: ["./secrets/clients:/run/clients:ro"]
    depends_on:
      postgres: {condition: service_healthy}

  postgres:
    image: docker.io/library/postgres:17
    restart: unless-stopped
    networks: [vault]
    environment:
      POSTGRES_USER: presidio_ko
      POSTGRES_PASSWORD_FILE: /run/secrets/postgres_password
    secrets: [postgres_password]
    volumes: ["vault:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP: during the first start, a temporary server answers on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=presidio_ko]
      interval: 5s
      retries: 12

networks:
  vault: {internal: true}

volumes:
  vault:

secrets:
  master_key: {file: secrets/master.key}
  pgpass: {file: secrets/pgpass}
  postgres_password: {file: secrets/postgres-password}
