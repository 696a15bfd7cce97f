"""Saying why a Prefect server refuses: the credential that it wants, or the limit of a plan."""

import httpx
from prefect.exceptions import ObjectLimitReached
from prefect.settings import get_current_settings

from citewatch.errors import ServerError
from citewatch.http.proxies import is_loopback
from citewatch.models.urls import hostname
from citewatch.report.escape import clip

_LONGEST_REASON = 300


def check_access(api_url: str, error: BaseException | None) -> None:
    """Raises if a refusal lies behind `error`. `api_url` is shown."""
    status = _status(error)
    settings = get_current_settings()
    api, is_cloud = settings.api, api_url.startswith(settings.cloud.api_url)
    if is_cloud and status == httpx.codes.FORBIDDEN and api.key:
        raise ServerError(
            f"The key in PREFECT_API_KEY gives no access to {api_url}. Check the workspace and the key's role."
        ) from None
    if status != httpx.codes.UNAUTHORIZED and not (is_cloud and status == httpx.codes.FORBIDDEN):
        return
    # Given both, Prefect's client sends the password.
    if is_cloud and api.auth_string:
        fault = "takes a key, and was sent a password. Unset PREFECT_API_AUTH_STRING, and set PREFECT_API_KEY"
    elif api.key and not api.auth_string:
        fault = "refused the key in PREFECT_API_KEY, which may have expired. Set a new one"
        fault += "" if is_cloud else ", or PREFECT_API_AUTH_STRING if the server has a password"
    elif is_cloud:
        fault = "wants a key. Set PREFECT_API_KEY, or run: prefect cloud login"
    else:
        fault = "refused the password" if api.auth_string else "wants a password"
        fault += ". Set PREFECT_API_AUTH_STRING to the server's PREFECT_SERVER_API_AUTH_STRING"
        if is_loopback(hostname(api_url) or ""):
            fault += ". If `citewatch serve` made one up, `citewatch ui` on its store shows how"
    raise ServerError(f"The Prefect server at {api_url} {fault}.") from None


def deployment_refusal(api_url: str, error: Exception, watches: int) -> str:
    """Returns what to tell the user, unless a credential is at fault: that is raised."""
    cause = error.__cause__
    if isinstance(cause, ObjectLimitReached) and isinstance(cause.http_exc, httpx.HTTPStatusError):
        reason = clip(cause.http_exc.response.json().get("detail"), _LONGEST_REASON)
        return (
            f'Prefect Cloud says: "{reason}" `serve` needs {watches + 3}: one for each watch, and three for '
            "questions, tables and briefs. Remove watches or other deployments, or move to a larger plan. "
            "Or unset PREFECT_API_URL, in your Prefect profile too, and `serve` starts its own server."
        )
    check_access(api_url, error)
    return f"The Prefect server at {api_url} refused a deployment: {clip(str(error), _LONGEST_REASON)}"


def _status(error: BaseException | None) -> int | None:
    while error and not isinstance(error, httpx.HTTPStatusError):
        error = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else error.__cause__
    return error.response.status_code if isinstance(error, httpx.HTTPStatusError) else None
