-- name: forget_old_parcels
-- Of strangers' parcels, only the $3 that last longest stay.
DELETE FROM parcel WHERE id IN (
    SELECT id FROM parcel
    WHERE scope_id = $1 AND (expires_at <= $2 OR id IN (
        SELECT id FROM parcel WHERE scope_id = $1 AND by_stranger ORDER BY expires_at DESC OFFSET $3))
    FOR UPDATE SKIP LOCKED);

-- name: promise_parcel
WITH new AS (INSERT INTO parcel VALUES ($1, $2, $3, $4, clock_timestamp() + make_interval(secs => $5)) ON CONFLICT DO NOTHING RETURNING id)
SELECT EXISTS (SELECT FROM new);

-- name: renew_parcel_promise
UPDATE parcel SET promised_until = clock_timestamp() + make_interval(secs => $2) WHERE id = $1 AND promised_until IS NOT NULL;

-- name: close_parcel
UPDATE parcel SET (expires_at, promised_until) = ($2, NULL) WHERE id = $1;

-- name: add_parcel_part
INSERT INTO parcel_part VALUES ($1, $2, $3);

-- name: parcel_state
SELECT CASE WHEN promised_until IS NULL THEN 'filled' WHEN promised_until > clock_timestamp() THEN 'promised' ELSE 'abandoned' END
FROM parcel WHERE id = $1 AND expires_at > $2;

-- name: parcel_parts
SELECT sealed FROM parcel_part WHERE parcel = $1 ORDER BY part;

-- name: discard_parcel
DELETE FROM parcel WHERE id = $1;

-- name: expire_parcel
UPDATE parcel SET expires_at = least(expires_at, $2) WHERE id = $1;
