"""Calls on a collection whose folder a server holds. Arguments and results travel as JSON."""

import inspect
from collections.abc import Callable
from functools import cache
from types import GenericAlias
from typing import Any, get_type_hints

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError, create_model

from kg_indexing.folder import Address
from kg_ontologies.errors import InputError, KgError, UnavailableError

ROUTE = "/internal"
_JSON = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", ser_json_inf_nan="constants")


class Signature:
    """The JSON form of a method's arguments and result. Its `progress` stays behind."""

    def __init__(self, method: Callable[..., Any]) -> None:
        hints = get_type_hints(method)
        self.parameters = inspect.signature(method)
        fields: dict[str, Any] = {
            name: (hints[name], ... if parameter.default is parameter.empty else parameter.default)
            for name, parameter in self.parameters.parameters.items()
            if name not in ("self", "progress")
        }
        self.arguments: type[BaseModel] = create_model("Arguments", __config__=_JSON, **fields)
        wrapped: Any = GenericAlias(list, hints["return"])  # a bare dataclass would refuse the config
        self.result: TypeAdapter[Any] = TypeAdapter(wrapped, config=_JSON)


signature = cache(Signature)


class Server:
    def __init__(self, address: Address) -> None:
        import httpx

        self.url = address.url
        headers = {"Authorization": f"Bearer {address.token}", "Content-Type": "application/octet-stream"}
        self._client = httpx.Client(
            base_url=address.url, headers=headers, timeout=None, trust_env=False, verify=False
        )

    def close(self) -> None:
        self._client.close()

    def call(self, method: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        import httpx

        form = signature(method)
        try:
            arguments = form.arguments(**form.parameters.bind(None, *args, **kwargs).arguments)
        except ValidationError as error:
            fault = error.errors()[0]
            raise InputError(f"{method.__name__}, {fault['loc'][0]}: {fault['msg']}.") from None
        try:
            body = arguments.model_dump_json(exclude_unset=True)
            reply = self._client.post(f"{ROUTE}/{method.__name__}", content=body)
        except httpx.TransportError as error:
            raise UnavailableError(
                f"The server at {self.url}, which holds this collection, did not answer ({error}). Try again."
            ) from None
        if reply.is_error:
            kinds = {kind.status: kind for kind in KgError.__subclasses__()}
            raise kinds.get(reply.status_code, KgError)(reply.json()["detail"])
        return form.result.validate_json(reply.content)[0]


def answer(method: Callable[..., Any], collection: object, body: bytes) -> bytes:
    """The server's side of `Server.call`."""
    form = signature(method)
    try:
        arguments = form.arguments.model_validate_json(body)
    except ValidationError:
        raise InputError("The call does not fit this server. Use the same version of kgserver.") from None
    return form.result.dump_json([method(collection, **dict(arguments))], exclude_unset=True)
